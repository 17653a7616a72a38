<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.lexicon.word_similarity.WordSimilarity</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>WordSimilarity</name>
    <description>Pairs the new words of the answer with similar words of each selected target.

The measure is PMI-IR if a corpus is bound, and otherwise the cosine of the spaCy model's word vectors. Both rate
drei as similar to vier, and steigen to sinken. Numbers, times, names and known opposites are therefore excluded,
and both words must belong to the same word class.</description>
    <configurationParameters>
      <configurationParameter>
        <name>least_cosine</name>
        <description>The minimum cosine of two word vectors.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>least_pmi</name>
        <description>The minimum normalised PMI, which is 0 for independent words and 1 for words that only occur together.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>least_cosine</name>
        <value>
          <float>0.7</float>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>least_pmi</name>
        <value>
          <float>0.4</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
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
          <type allAnnotatorFeatures="true">cas_pipeline.type.SimilarWord</type>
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
    <externalResourceDependency>
      <key>corpus</key>
      <description>A text file with one document per line, or a directory with one per .txt file. Empty unless one is bound.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
