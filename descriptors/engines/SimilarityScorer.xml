<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.similarity.scorer.SimilarityScorer</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>SimilarityScorer</name>
    <description>Scores the answer by its similarity to each key, as a share of the points (Ince and Kutlu 2021).

It uses no grades. A latent space is fitted for each key from the class's answers; a model stores it. A key without
a space is compared by the plain cosine.</description>
    <configurationParameters>
      <configurationParameter>
        <name>measure</name>
        <description>cosine uses synonyms; lsa uses none; ilsa is lsa with synonyms and hypernyms; lsk is the latent semantic kernel. hybrid is cosine for short keys and ilsa for the others.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>long_from</name>
        <description>A key with at least this many words is not short.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>dimensions</name>
        <description>The number of LSA dimensions. LSA is used only with more distinct answers than this.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>kernel_dimensions</name>
        <description>The number of dimensions of the latent semantic kernel.</description>
        <type>Integer</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>measure</name>
        <value>
          <string>hybrid</string>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>long_from</name>
        <value>
          <integer>10</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>dimensions</name>
        <value>
          <integer>50</integer>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>kernel_dimensions</name>
        <value>
          <integer>300</integer>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.similarity"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.NormalForm</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
