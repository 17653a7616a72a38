<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.style.StyleFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>StyleFeatureExtractor</name>
    <description>Computes the features of Rudzewitz (2016), table 4, on the words that are not given, for each selected target.

It adds stop word n-grams, the longest common subsequence and the containment of word n-grams. A grader selects
groups by name, as in style.lexical.*.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.style"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.StyleFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>spacy</key>
      <description>The directory of a spaCy model, or the name of an installed one. The default is the medium model of the language, such as de_core_news_md or en_core_web_md; for Turkish, it is a dictionary with rules.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
